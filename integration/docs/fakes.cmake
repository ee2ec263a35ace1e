list(APPEND keywords LIBRARIES assay_http)
