import { Component, type ReactNode } from "react";

/** Shows `instead` if its children cannot be drawn. */
export class Fallback extends Component<{ instead: ReactNode; children: ReactNode }> {
  override state = { failed: false };

  static getDerivedStateFromError = () => ({ failed: true });

  override render(): ReactNode {
    return this.state.failed ? this.props.instead : this.props.children;
  }
}
