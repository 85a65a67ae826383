-- Runs after the manual's lines, on an open manifest with a misspelt permission. It fixes that, saves, and reports.
local function wait(what, check)
  assert(vim.wait(60000, check, 20), 'no ' .. what)
end

local function typo()
  return vim.iter(vim.diagnostic.get(0)):find(function(found) return found.code == 'unknown-permission' end)
end

local ok, failure = pcall(function()
  wait('diagnostic', function() return typo() ~= nil end)
  local found = typo()
  local underlined = vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})
  vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
  vim.lsp.buf.code_action({ context = { only = { 'quickfix' } }, apply = true })
  wait('fix', function() return typo() == nil end)
  vim.cmd('silent write')
  io.stdout:write(underlined[1])
end)
if not ok then io.stderr:write(failure) end
vim.cmd(ok and 'quitall' or 'cquit')
