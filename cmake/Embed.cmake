# segmarch_embed(TARGET SYMBOL FOLDER FILE...)
#
# Compiles the files into TARGET as `const EmbeddedFile SYMBOL[]` (see src/base/embedded.h), named from FOLDER.
# The build runs this same file as a script to write the C.
if(NOT CMAKE_SCRIPT_MODE_FILE)
    function(segmarch_embed target symbol folder)
        set(output ${PROJECT_BINARY_DIR}/embedded/${symbol}.c)
        add_custom_command(
            OUTPUT ${output}
            COMMAND ${CMAKE_COMMAND} -DSYMBOL=${symbol} -DOUTPUT=${output} -DFOLDER=${folder} "-DFILES=${ARGN}"
                    -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
            DEPENDS ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
            VERBATIM)
        target_sources(${target} PRIVATE ${output})
    endfunction()
    return()
endif()

set(code "#include \"base/embedded.h\"\n")
set(index 0)
foreach(path IN LISTS FILES)
    file(RELATIVE_PATH name ${FOLDER} ${path})
    file(READ ${path} hex HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
    string(APPEND code "static const unsigned char file${index}[] = {${bytes}0};\n")
    string(APPEND rows "    {\"${name}\", (const char *)file${index}, sizeof file${index} - 1},\n")
    math(EXPR index "${index} + 1")
endforeach()
file(WRITE ${OUTPUT} "${code}const EmbeddedFile ${SYMBOL}[] = {\n${rows}    {0, 0, 0},\n};\n")
