; Inno Setup 6.3 or later makes an installer of the folder that this file is in. It has not been run.
; iscc /DVersion=0.3.0 dist\Lineament\installer.iss

#define Python "{app}\runtime\pythonw.exe"

[Setup]
AppName=Lineament
AppVersion={#Version}
DefaultDirName={autopf}\Lineament
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
PrivilegesRequiredOverridesAllowed=dialog
DisableProgramGroupPage=yes
ChangesAssociations=yes
LicenseFile=LICENSE
SetupIconFile=lineament.ico
UninstallDisplayIcon={app}\lineament.ico
OutputDir=..
OutputBaseFilename=lineament-{#Version}-setup

; An upgrade must not leave an older library's files among the new.
[InstallDelete]
Type: filesandordirs; Name: "{app}\runtime"

[Files]
Source: "*"; Excludes: "\installer.iss"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\Lineament"; Filename: "{#Python}"; Parameters: "-I ""{app}\launcher.py"" --from-desktop"; IconFilename: "{app}\lineament.ico"

[Registry]
Root: HKA; Subkey: "Software\Classes\.lineament"; ValueType: string; ValueData: "Lineament.Case"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Lineament.Case"; ValueType: string; ValueData: "Lineament case"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\Lineament.Case\DefaultIcon"; ValueType: string; ValueData: "{app}\lineament.ico"
Root: HKA; Subkey: "Software\Classes\Lineament.Case\shell\open\command"; ValueType: string; ValueData: """{#Python}"" -I ""{app}\launcher.py"" --from-desktop ""%1"""

[UninstallDelete]
Type: filesandordirs; Name: "{app}\runtime"
