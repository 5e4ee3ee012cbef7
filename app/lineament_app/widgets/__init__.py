"""Parts that pages and dialogs are built from. They know nothing of cases."""
