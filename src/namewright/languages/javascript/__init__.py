"""JavaScript, JSX and TypeScript."""
