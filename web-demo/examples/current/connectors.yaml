connectors:
  - slug: warehouse
    provider: mcp
    url: https://warehouse.example.com/mcp
    policies:
      - match: tables.drop
        action: block
      - match: tables.export
        action: require_approval
  - slug: wiki
    provider: http
    base_url: https://wiki.example.com
