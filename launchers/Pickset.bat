@echo off
rem Starts Pickset from the folder above this one. uv installs it, and Python, the first time.
set "PATH=%PATH%;%USERPROFILE%\.local\bin"
where uv >nul 2>nul
if errorlevel 1 (
    echo Pickset needs uv, a free installer from astral.sh. Press a key to install it, or close this window.
    pause >nul
    powershell -NoProfile -ExecutionPolicy ByPass -Command "irm https://astral.sh/uv/install.ps1 | iex"
)
echo Starting Pickset. The first time takes a minute or two. Leave this window open.
uv tool run --python ">=3.11" --from "%~dp0.." pickset %*
if errorlevel 1 (
    echo Pickset stopped. Send the lines above to the lead of your study.
    pause
)
