/* Adds a PostScript printer whose pages go to a file. Wine has no command for this. */
#include <windows.h>

int main(int count, char **words) {
    char *name = words[1], *port = words[2], *description = words[3];
    DRIVER_INFO_3A driver = {.cVersion = 3, .pName = name, .pDriverPath = "wineps.drv", .pConfigFile = "wineps.drv",
                             .pDataFile = description, .pDefaultDataType = "RAW"};
    PRINTER_INFO_2A printer = {.pPrinterName = name, .pDriverName = name, .pPortName = port,
                               .pPrintProcessor = "wineps", .pDatatype = "RAW"};
    return !(AddPrinterDriverExA(NULL, 3, (BYTE *)&driver, APD_COPY_NEW_FILES | APD_COPY_FROM_DIRECTORY)
             && AddPrinterA(NULL, 2, (BYTE *)&printer) && SetDefaultPrinterA(name));
}
