@echo off
rem Windows: installs what it needs, and opens the window.
cd /d "%~dp0"
py -3 -c "" >nul 2>nul && (set "BOOT=py -3" & goto install)
python -c "" >nul 2>nul && (set "BOOT=python" & goto install)
uv --version >nul 2>nul && (set "BOOT=uv run --no-project python" & goto install)
echo VICON Explorer needs Python. Install it from python.org, and run this again.
goto failed

:install
%BOOT% packaging\environment.py || goto failed
start "" .venv\Scripts\vicon-explorer.exe %*
exit /b 0

:failed
pause
exit /b 1
