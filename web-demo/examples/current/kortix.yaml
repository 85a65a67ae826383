# A research desk, in the format that has no version line.
default_agent: analyst

imports:
  - connectors.yaml

agents:
  analyst:
    description: Answers questions from the warehouse.
    prompt_file: agents/analyst.md
    kortix_permissions:
      - workspace.session.start
      - workspace.artifact.write
    connectors: [warehouse]
    tools: [bash, read, write, web_search]
    permission:
      bash:
        "*": ask
        "python chart.py": allow
        "curl *": deny

  publisher:
    description: Puts approved reports on the wiki.
    prompt: Publish a report only once a person has approved it.
    kortix_permissions:
      - workspace.artifact.read
      - workspace.review.read
    connectors: [wiki]
    secrets: [CHART_KEY]
    tools: [read]

env:
  required: [CHART_KEY]
