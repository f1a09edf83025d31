; The Windows installer, for one user and with no administrator. installer.py runs it, and defines:
;   APP      the folder that PyInstaller made      VERSION  such as 1.2.0
;   REMOVAL  the lines that delete its files       NUMBERS  the same as four numbers
;   ICON     an .ico file                          OUT      the installer to write

Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma

!include LogicLib.nsh
!include MUI2.nsh

!define CLASSES "Software\Classes"
!define BATTLE "Outflank.Battle"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\Outflank"

Name "Outflank"
OutFile "${OUT}"
BrandingText "Outflank ${VERSION}"
InstallDir "$LOCALAPPDATA\Programs\Outflank"
InstallDirRegKey HKCU "${LISTING}" "InstallLocation"

VIProductVersion "${NUMBERS}"
VIAddVersionKey "ProductName" "Outflank"
VIAddVersionKey "ProductVersion" "${VERSION}"
VIAddVersionKey "FileDescription" "Outflank setup"
VIAddVersionKey "FileVersion" "${VERSION}"
VIAddVersionKey "LegalCopyright" "MIT licence"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEPAGE_TEXT "Outflank ${VERSION} will be installed for you alone, in$\n$\n$INSTDIR$\n$\n\
    It will be in your Start menu, and will open .outflank files. It replaces any other version that you have \
    installed, and leaves your games and settings as they are."
!define MUI_FINISHPAGE_RUN "$INSTDIR\outflank.exe"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "Outflank will be removed. Your battles, parties, campaigns and settings will stay."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE "English"

; A program that is running cannot be opened for writing. It is never closed for the user, who may be in a fight.
!macro WaitUntilClosed PROGRAM
    ${DoWhile} ${FileExists} "${PROGRAM}"
        ClearErrors
        FileOpen $1 "${PROGRAM}" a
        ${IfNot} ${Errors}
            FileClose $1
            ${Break}
        ${EndIf}
        ${If} ${Cmd} `MessageBox MB_RETRYCANCEL "Outflank is running. Close it, then press Retry." /SD IDCANCEL IDCANCEL`
            Abort "Outflank is running, so nothing was changed."
        ${EndIf}
    ${Loop}
!macroend

!macro RefreshFileTypes
    System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)" ; SHCNE_ASSOCCHANGED
!macroend

Section
    ; Only the installed version's own uninstaller knows its files. With _?= it runs where it is, and can be waited for.
    ReadRegStr $0 HKCU "${LISTING}" "InstallLocation"
    ${If} $0 != ""
    ${AndIf} ${FileExists} "$0\uninstall.exe"
        !insertmacro WaitUntilClosed "$0\outflank.exe"
        !insertmacro WaitUntilClosed "$0\outflank-cli.exe"
        ExecWait '"$0\uninstall.exe" /S _?=$0'
        Delete "$0\uninstall.exe"
        RMDir "$0"
    ${EndIf}

    ; The uninstaller comes first, so that an install that is cut short can be removed too.
    SetOutPath "$INSTDIR"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    WriteRegStr HKCU "${LISTING}" "DisplayName" "Outflank"
    WriteRegStr HKCU "${LISTING}" "DisplayVersion" "${VERSION}"
    WriteRegStr HKCU "${LISTING}" "DisplayIcon" "$INSTDIR\outflank.exe"
    WriteRegStr HKCU "${LISTING}" "InstallLocation" "$INSTDIR"
    WriteRegStr HKCU "${LISTING}" "UninstallString" '"$INSTDIR\uninstall.exe"'
    WriteRegStr HKCU "${LISTING}" "QuietUninstallString" '"$INSTDIR\uninstall.exe" /S'
    WriteRegDWORD HKCU "${LISTING}" "NoModify" 1
    WriteRegDWORD HKCU "${LISTING}" "NoRepair" 1
    SectionGetSize 0 $0
    WriteRegDWORD HKCU "${LISTING}" "EstimatedSize" $0

    File /r "${APP}\*"

    CreateShortcut /NoWorkingDir "$SMPROGRAMS\Outflank.lnk" "$INSTDIR\outflank.exe"
    WriteRegStr HKCU "${CLASSES}\.outflank" "" "${BATTLE}"
    WriteRegStr HKCU "${CLASSES}\${BATTLE}" "" "Outflank saved battle"
    WriteRegStr HKCU "${CLASSES}\${BATTLE}\DefaultIcon" "" "$INSTDIR\outflank.exe,0"
    WriteRegStr HKCU "${CLASSES}\${BATTLE}\shell\open\command" "" '"$INSTDIR\outflank.exe" "%1"'
    !insertmacro RefreshFileTypes
SectionEnd

Section Uninstall
    !insertmacro WaitUntilClosed "$INSTDIR\outflank.exe"
    !insertmacro WaitUntilClosed "$INSTDIR\outflank-cli.exe"

    ; Each file goes by its name, and a folder only once it is empty, so that a game saved in here stays.
    !include /CHARSET=UTF8 "${REMOVAL}"
    Delete "$INSTDIR\uninstall.exe"
    RMDir "$INSTDIR"

    Delete "$SMPROGRAMS\Outflank.lnk"
    ReadRegStr $0 HKCU "${CLASSES}\.outflank" ""
    ${If} $0 == "${BATTLE}"
        DeleteRegValue HKCU "${CLASSES}\.outflank" ""
        DeleteRegKey /ifempty HKCU "${CLASSES}\.outflank"
    ${EndIf}
    DeleteRegKey HKCU "${CLASSES}\${BATTLE}"
    DeleteRegKey HKCU "${LISTING}"
    !insertmacro RefreshFileTypes
SectionEnd
