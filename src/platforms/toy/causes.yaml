platforms: [toy]
causes:
  - code: spring_jammed
    meaning: The toy's spring is jammed.
    definite: true
    owner: operator
    patterns: [spring is jammed]
    next_steps:
      - say: Look at the toy
        run: kubectl -n {resource_namespace} describe {object_ref}
