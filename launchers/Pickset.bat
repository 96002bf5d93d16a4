@echo off
setlocal
rem Starts Pickset from the folder above this one. uv installs it, and Python, the first time.
set "PATH=%PATH%;%USERPROFILE%\.local\bin"
where uv >nul 2>nul
if errorlevel 1 (
    echo Pickset needs uv, a free installer from astral.sh. Press a key to install it, or close this window.
    pause >nul
    powershell -NoProfile -ExecutionPolicy ByPass -Command "irm https://astral.sh/uv/install.ps1 | iex"
)
echo Starting Pickset. The first time takes a minute or two. Leave this window open.
rem As in Pickset.sh, which says why.
set installed=--no-project --isolated --python ">=3.11,<3.15" --with-editable "%~dp0.."
uv run --offline %installed% python -c "pass" 2>nul && set "UV_OFFLINE=1"
uv run %installed% pickset %*
if errorlevel 1 (
    echo Pickset stopped. Send the lines above to the lead of your study.
    pause
)
