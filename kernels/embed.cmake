# cmake -DNAME=symbol -DOUTPUT=file.c -DFILES=a.h,b.cl -P embed.cmake
# Joins files of this folder into one OpenCL source, as a C array. They are listed in the order in
# which they need each other, so their #include lines are dropped.
string(REPLACE "," ";" files "${FILES}")
set(source "")
foreach(file IN LISTS files)
  file(READ ${CMAKE_CURRENT_LIST_DIR}/${file} text)
  string(REGEX REPLACE "#include [\"<][^\n]*" "" text "${text}")
  string(APPEND source "#line 1 \"${file}\"\n${text}")
endforeach()
string(HEX "${source}" bytes)
string(REGEX REPLACE "(................................)" "\\1\n" bytes "${bytes}")
string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${bytes}")
file(WRITE ${OUTPUT} "extern const char ${NAME}[];\nconst char ${NAME}[] = {\n${bytes}0};\n")
