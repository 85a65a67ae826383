import { useWorkspace } from '../state/workspace';

export function FileActions() {
  const { project, file } = useWorkspace();

  function download() {
    const link = document.createElement('a');
    link.href = URL.createObjectURL(new Blob([project.get(file) ?? '']));
    link.download = file.slice(file.lastIndexOf('/') + 1);
    link.click();
    URL.revokeObjectURL(link.href);
  }

  return (
    <div className="row">
      {file !== project.manifestPath && (
        <button type="button" className="subtle" onClick={() => confirm(`Delete ${file}?`) && project.delete(file)}>
          Delete
        </button>
      )}
      <button type="button" className="subtle" onClick={download}>
        Download
      </button>
    </div>
  );
}
