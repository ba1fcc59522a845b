declare const BUILD_NAME: string;

export default function About() {
  return (
    <h1>
      About {BUILD_NAME} in {import.meta.env.MODE}
    </h1>
  );
}
