; Inno Setup's recipe. build.py gives it Version and Folder.
#define Title "Annotation Review"
#define Window "{app}\" + Title + ".exe"
#define ProjectType "AnnotationReview.Project"

[Setup]
AppId=review-app
AppName={#Title}
AppVersion={#Version}
DefaultDirName={autopf}\{#Title}
DisableProgramGroupPage=yes
; For this user alone, so that no administrator is needed.
PrivilegesRequired=lowest
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
MinVersion=10.0
ChangesAssociations=yes
UninstallDisplayIcon={#Window}
WizardStyle=modern

[InstallDelete]
; An earlier version's libraries must not mix with these.
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "{#Folder}\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\{#Title}"; Filename: "{#Window}"

[Registry]
Root: HKA; Subkey: "Software\Classes\.review"; ValueType: string; ValueData: "{#ProjectType}"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\{#ProjectType}"; ValueType: string; ValueData: "{#Title} project"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\{#ProjectType}\DefaultIcon"; ValueType: string; ValueData: "{#Window},0"
Root: HKA; Subkey: "Software\Classes\{#ProjectType}\shell\open\command"; ValueType: string; ValueData: """{#Window}"" ""%1"""

[Run]
Filename: "{#Window}"; Description: "{cm:LaunchProgram,{#Title}}"; Flags: nowait postinstall skipifsilent
