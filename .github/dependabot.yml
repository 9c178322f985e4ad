version: 2
updates:
  - package-ecosystem: cargo
    directory: /
    schedule:
      interval: weekly
    groups:
      # A dependency joins the first group that it matches. Each release of kube needs one release of k8s-openapi.
      kubernetes:
        patterns: ["kube*", "k8s-openapi"]
      minor-and-patch:
        update-types: [minor, patch]
  - package-ecosystem: github-actions
    directory: /
    schedule:
      interval: monthly
    groups:
      actions:
        patterns: ["*"]
