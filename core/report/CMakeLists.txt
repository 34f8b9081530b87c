sluice_library(report drawing.cpp heat_map.cpp html_report.cpp peak_chart.cpp tables.cpp)
target_link_libraries(sluice_report PUBLIC Sluice::tune)
