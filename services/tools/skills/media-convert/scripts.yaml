convert:
  description: Converts a file with ffmpeg.
  run: scripts/convert.py
  timeoutSeconds: 600
  input:
    required: [file, to]
    additionalProperties: false
    properties:
      file: { type: string, format: file }
      to: { enum: [mp4, mp3, wav, gif, png] }
      startSeconds: { type: number, minimum: 0, default: 0 }
      endSeconds: { type: number, exclusiveMinimum: 0 }
      maxWidth: { type: integer, minimum: 16 }
  output:
    required: [file, sizeBytes]
    properties:
      file: { type: string, format: file }
      sizeBytes: { type: integer }
