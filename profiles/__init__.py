"""The starter profiles: every .md and .json file in this folder is one."""
