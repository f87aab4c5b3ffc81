import { Component, type ReactNode, Suspense } from "react";

interface Props {
  /** The subject of the error message, such as "The chart". */
  contentName: string;
  className?: string;
  /** What to render while the component loads. By default, nothing. */
  fallback?: ReactNode;
  children: ReactNode;
}

/**
 * An error and Suspense boundary, so that a lazy component that fails to load does not break the
 * page.
 */
export class LazyBoundary extends Component<Props, { failed: boolean }> {
  state = { failed: false };

  static getDerivedStateFromError() {
    return { failed: true };
  }

  render() {
    const { contentName, className = "callout", fallback, children } = this.props;
    if (!this.state.failed) return <Suspense fallback={fallback}>{children}</Suspense>;
    return (
      <p className={className} role="alert">
        {contentName} could not be shown. Reload the page to try again.
      </p>
    );
  }
}
