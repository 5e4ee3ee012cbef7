"""The sections of the report. Each turns a dossier into a story."""
