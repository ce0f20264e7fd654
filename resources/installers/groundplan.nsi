; The per-user Windows installer. build.py defines VERSION, BUNDLE, ICON and TARGET.
Unicode true
ManifestDPIAware true
SetCompressor /SOLID lzma
RequestExecutionLevel user
Name "Groundplan"
OutFile "${TARGET}"
InstallDir "$LOCALAPPDATA\Programs\Groundplan"

!define WINDOW "$INSTDIR\groundplan-window.exe"
!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Groundplan"
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "${WINDOW}"
!include MUI2.nsh
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Only the program's own files. Saved maps are in another folder, which is never touched.
!macro RemoveProgram
  retry:
  ClearErrors
  Delete "${WINDOW}"
  Delete "$INSTDIR\groundplan.exe"
  IfErrors 0 closed
  MessageBox MB_RETRYCANCEL "Groundplan is still running. Close it, and try again." /SD IDCANCEL IDRETRY retry
  Abort
  closed:
  RMDir /r "$INSTDIR\_internal"
!macroend

!macro Associate ENDING CLASS TITLE
  WriteRegStr HKCU "Software\Classes\${ENDING}" "" "${CLASS}"
  WriteRegStr HKCU "Software\Classes\${CLASS}" "" "${TITLE}"
  WriteRegStr HKCU "Software\Classes\${CLASS}\DefaultIcon" "" "${WINDOW},0"
  WriteRegStr HKCU "Software\Classes\${CLASS}\shell\open\command" "" '"${WINDOW}" "%1"'
!macroend

; Without SHCNE_ASSOCCHANGED, Explorer keeps the old icons until the next log-in.
!macro TellExplorer
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${BUNDLE}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\Groundplan.lnk" "${WINDOW}"
  !insertmacro Associate .groundplan Groundplan.Map "Groundplan map"
  !insertmacro Associate .groundplan-game Groundplan.Game "Groundplan game"
  !insertmacro Associate .groundplan-setup Groundplan.Setup "Groundplan set-up"
  !insertmacro TellExplorer
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName "Groundplan"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "${WINDOW}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Groundplan.lnk"
  DeleteRegKey HKCU "Software\Classes\.groundplan"
  DeleteRegKey HKCU "Software\Classes\Groundplan.Map"
  DeleteRegKey HKCU "Software\Classes\.groundplan-game"
  DeleteRegKey HKCU "Software\Classes\Groundplan.Game"
  DeleteRegKey HKCU "Software\Classes\.groundplan-setup"
  DeleteRegKey HKCU "Software\Classes\Groundplan.Setup"
  !insertmacro TellExplorer
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
SectionEnd
