"""Where frames come from: devices, recordings and still views."""
