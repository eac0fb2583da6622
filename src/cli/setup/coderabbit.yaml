reviews:
  pre_merge_checks:
    custom_checks:
      - name: @NAME@
        mode: warning
        instructions: |
          @TEXT@
