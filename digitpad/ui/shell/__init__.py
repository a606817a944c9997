"""The main window, and its commands, menus and dialogs for files."""
