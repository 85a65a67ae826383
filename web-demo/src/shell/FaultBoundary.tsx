import { Component, type ReactNode } from 'react';
import { Fault } from '../ui/Fault';

/** Keeps a view that fails, or fails to load, from taking the page with it. */
export class FaultBoundary extends Component<{ children: ReactNode }, { error?: unknown }> {
  override state: { error?: unknown } = {};

  static getDerivedStateFromError(error: unknown) {
    return { error };
  }

  override render() {
    if (this.state.error === undefined) return this.props.children;
    return (
      <div className="panel">
        <Fault error={this.state.error} />
        <p className="quiet">This view has stopped. Your edits are saved, so you can reload the page.</p>
      </div>
    );
  }
}
