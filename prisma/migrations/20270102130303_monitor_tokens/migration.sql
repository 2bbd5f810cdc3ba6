-- AlterEnum
ALTER TYPE "Right" ADD VALUE 'monitor';

-- AlterEnum
ALTER TYPE "TokenKind" ADD VALUE 'monitor';
