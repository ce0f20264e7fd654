"""The dealt board in the middle of the Tokens tab, and the tables beside it."""
