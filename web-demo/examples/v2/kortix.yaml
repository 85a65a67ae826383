# A release team. In version 2 an agent's grants are here,
# and its tool rules are in its own file.
kortix_version: 2
default_agent: developer

agents:
  developer:
    kortix_permissions:
      - project.session.start
      - project.gitops.read
      - project.gitops.push
    connectors: [tracker]
    skills: [changelog]

  releaser:
    kortix_permissions:
      - project.gitops.read
      - project.app.read
      - project.app.deploy
    connectors: [tracker]
    secrets: [REGISTRY_TOKEN]
    skills: [changelog]

env:
  required: [REGISTRY_TOKEN]

connectors:
  - slug: tracker
    provider: mcp
    url: https://tracker.example.com/mcp
    policies:
      - match: issues.delete
        action: block
      - match: issues.close
        action: require_approval
