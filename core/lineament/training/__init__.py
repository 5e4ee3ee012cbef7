"""Makes every learned file that ships."""
