"""What users type and save: settings, preferences, rule files and names."""
