sluice_library(base
    exception_format.cpp glob.cpp i18n.cpp ip_address.cpp number_format.cpp text.cpp units.cpp whitespace.cpp)
