rules:
  unpinned-uses:
    config:
      policies:
        fessup/fessup: ref-pin
        "*": hash-pin
