#ifndef FOR_THE_FIRST_FOLDER
#error "the folder's own settings are missing"
#endif
