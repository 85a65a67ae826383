// An invented session: an agent works through twelve failing tests of a Python service.
const on = (tool) => (input) => ({ tool, input });
const [bash, read, edit, grep] = ['bash', 'read', 'edit', 'grep'].map(on);

const MODULES = 'auth cache config dates export jobs mail models queue search storage users'.split(' ');

const hunt = (name, at) => [
  bash(`pytest tests/test_${name}.py -x -q 2>&1 | tail -${30 + at}`),
  read(`tests/test_${name}.py`),
  read(`app/${name}.py`),
  grep('app'),
  bash(`grep -rn "def ${name}_" app | head`),
  bash(`git log --oneline -${5 + at} -- app/${name}.py`),
  bash(`git blame -L ${10 * at + 1},${10 * at + 40} app/${name}.py`),
  bash(`git show HEAD~${at + 1} -- app/${name}.py`),
  bash(`ls tests/fixtures/${name}`),
  bash(`cat tests/fixtures/${name}/input.json`),
  read('tests/conftest.py'),
  edit(`app/${name}.py`),
  bash(`pytest tests/test_${name}.py -k "not slow" -vv`),
  read(`app/${name}.py`),
  edit(`app/${name}.py`),
  edit(`tests/test_${name}.py`),
  bash(`cd /workspace && pytest tests/test_${name}.py -q`),
  bash(`ruff check app/${name}.py`),
  bash(`mypy app/${name}.py`),
  { tool: 'glob' },
  bash('git status'),
  bash(`git diff app/${name}.py`),
  bash(`git add app/${name}.py tests/test_${name}.py`),
  bash(`git commit -m "Mend ${name}"`),
];

export const DEBUGGING = [
  bash('pwd'),
  bash('ls -la'),
  read('README.md'),
  read('pyproject.toml'),
  bash('find . -name "test_*.py" -not -path "./.venv/*"'),
  bash('pip install -e .'),
  bash('pytest -q 2>&1 | tail -40'),
  ...MODULES.flatMap(hunt),
  bash('rm -rf .pytest_cache'),
  bash('pytest -q'),
  bash('git log --oneline -12'),
  bash('git status'),
  bash('git push origin HEAD'),
];
