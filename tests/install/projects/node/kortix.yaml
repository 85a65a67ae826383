kortix_version: 2
default_agent: support
agents:
  support: {}
