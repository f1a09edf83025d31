@echo off
rem Puts Outflank in your Start menu, and has it open .outflank files. "register.cmd --remove" undoes that.
setlocal
set "CLASSES=HKCU\Software\Classes"
set "PROGRAM=%~dp0outflank.exe"
set "LINK=%APPDATA%\Microsoft\Windows\Start Menu\Programs\Outflank.lnk"
if "%~1"=="--remove" goto remove

reg add "%CLASSES%\.outflank" /ve /d Outflank.Battle /f >nul || exit /b 1
reg add "%CLASSES%\Outflank.Battle" /ve /d "Outflank saved battle" /f >nul || exit /b 1
reg add "%CLASSES%\Outflank.Battle\DefaultIcon" /ve /d "%PROGRAM%,0" /f >nul || exit /b 1
rem The path is left to PowerShell, since cmd would act on any ampersand in it between nested quotes.
powershell -NoProfile -Command "$q = [char]34; New-Item -Force -Path HKCU:\Software\Classes\Outflank.Battle\shell\open\command -Value ($q + $env:PROGRAM + $q + ' ' + $q + '%%1' + $q) | Out-Null" || exit /b 1
powershell -NoProfile -Command "$link = (New-Object -ComObject WScript.Shell).CreateShortcut($env:LINK); $link.TargetPath = $env:PROGRAM; $link.Save()" || exit /b 1
echo Outflank is in your Start menu, and opens .outflank files. If you move this folder, run this again.
exit /b 0

:remove
reg delete "%CLASSES%\.outflank" /f >nul 2>&1
reg delete "%CLASSES%\Outflank.Battle" /f >nul 2>&1
del "%LINK%" 2>nul
echo Outflank is out of your Start menu. Your battles and settings are untouched.
