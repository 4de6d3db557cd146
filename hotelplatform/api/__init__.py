"""What all API views share: keys, limits, strict input, errors, paging and safe retries."""
