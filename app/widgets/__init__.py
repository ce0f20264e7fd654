"""The controls, tables, dialogs and theme that the tabs share."""
