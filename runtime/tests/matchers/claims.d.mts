export const CLAIMS: string[];
export function verdicts(expect: unknown, waits?: object, claims?: string[]): Promise<boolean[]>;
