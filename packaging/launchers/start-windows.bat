@echo off
rem Sets Annotation Review up the first time, and opens it.
setlocal
set "python=py -3"
%python% -c "" >nul 2>nul || set "python=python"
%python% -c "" >nul 2>nul || goto missing
%python% "%~dp0..\bootstrap.py" %* && exit /b 0
goto failed
:missing
echo Annotation Review needs Python 3.14: https://www.python.org/downloads/
:failed
pause
exit /b 1
