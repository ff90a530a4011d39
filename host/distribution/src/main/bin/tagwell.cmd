@echo off
rem Starts Tagwell on the Java in JAVA_HOME, or else on the PATH. JAVA_OPTS adds to the JVM's options and overrides them.
rem No path is expanded between parentheses, where one such as "Program Files (x86)" would end the block.
setlocal EnableExtensions DisableDelayedExpansion

for %%I in ("%~dp0..") do set "installation=%%~fI"

rem Windows would otherwise look for java.exe in the current folder first.
set "NoDefaultCurrentDirectoryInExePath=1"
set "java=java.exe"
if defined JAVA_HOME set "java=%JAVA_HOME:"=%\bin\java.exe"

set "version="
for /f "tokens=3,4" %%A in ('call "%java%" -fullversion 2^>^&1') do if "%%A"=="version" set "version=%%~B"
if not defined version goto noJava
if "%version:~0,2%"=="1." set "version=%version:~2%"
for /f "delims=.+-_" %%A in ("%version%") do set "version=%%A"
if %version% LSS 17 goto oldJava

set "options=-XX:+ExitOnOutOfMemoryError -XX:MaxRAMPercentage=50 -XX:MetaspaceSize=96m -Dfile.encoding=UTF-8"
rem The JVM refuses two collectors, and a first heap size above the largest, so these defaults step aside.
set "given=. %JAVA_OPTS% %JDK_JAVA_OPTIONS% %JAVA_TOOL_OPTIONS%"
set "given=%given:"=%"
set "collector=-XX:+UseSerialGC"
if not "%given:+UseSerialGC=%"=="%given%" set "collector="
if not "%given:+UseParallelGC=%"=="%given%" set "collector="
if not "%given:+UseG1GC=%"=="%given%" set "collector="
if not "%given:+UseZGC=%"=="%given%" set "collector="
if not "%given:+UseShenandoahGC=%"=="%given%" set "collector="
set "heap=-Xms56m -XX:NewSize=20m"
if not "%given:-Xms=%"=="%given%" set "heap="
if not "%given:-Xmx=%"=="%given%" set "heap="
if not "%given:-Xmn=%"=="%given%" set "heap="
if not "%given:HeapSize=%"=="%given%" set "heap="
if not "%given:NewSize=%"=="%given%" set "heap="
if not "%given:InitialRAM=%"=="%given%" set "heap="
if %version% GEQ 23 set "options=%options% --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow"
rem The other commands end before the optimising compiler would pay off.
if not "%~1"=="serve" set "options=%options% -XX:TieredStopAtLevel=1"

"%java%" %options% %collector% %heap% %JAVA_OPTS% "-Dtagwell.installation=%installation%" -cp "%installation%\lib\*" io.tagwell.launcher.cli.Main %*
exit /b %ERRORLEVEL%

:noJava
>&2 echo tagwell: "%java%" does not run. Tagwell needs Java 17 or newer: install it, or set JAVA_HOME.
exit /b 1

:oldJava
>&2 echo tagwell: "%java%" is Java %version%. Tagwell needs Java 17 or newer: install it, or set JAVA_HOME.
exit /b 1
