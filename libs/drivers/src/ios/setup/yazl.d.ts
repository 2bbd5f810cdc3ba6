declare module 'yazl' {
  export class ZipFile {
    readonly outputStream: NodeJS.ReadableStream;
    addBuffer(content: Buffer, name: string, options: { mode: number; compress: boolean }): void;
    end(): void;
  }
}
