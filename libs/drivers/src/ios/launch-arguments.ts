import type { TextSize } from '#contract';
import type { LaunchOptions } from '#engine';

/** The endings of UIKit's `UICTContentSizeCategory…` names. */
const SIZE_CATEGORIES: Record<TextSize, string> = {
  xs: 'XS',
  s: 'S',
  m: 'M',
  l: 'L',
  xl: 'XL',
  xxl: 'XXL',
  xxxl: 'XXXL',
  ax1: 'AccessibilityM',
  ax2: 'AccessibilityL',
  ax3: 'AccessibilityXL',
  ax4: 'AccessibilityXXL',
  ax5: 'AccessibilityXXXL',
};

/** An iOS app reads `-Key value` arguments as user defaults, for that launch only. */
export function launchArguments({ arguments: given = [], language, region, textSize }: LaunchOptions): string[] {
  const spoken = language?.split('-')[0] ?? 'en';
  return [
    ...given,
    ...(language ? ['-AppleLanguages', `(${language})`] : []),
    ...(region ? ['-AppleLocale', `${spoken}_${region.toUpperCase()}`] : []),
    ...(textSize ? ['-UIPreferredContentSizeCategoryName', `UICTContentSizeCategory${SIZE_CATEGORIES[textSize]}`] : []),
  ];
}
