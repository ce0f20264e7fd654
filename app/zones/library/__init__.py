"""The lists of saved maps and drafts."""
