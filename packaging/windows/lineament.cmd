@"%~dp0runtime\python.exe" -I "%~dp0launcher.py" %*
