auglens: 1
seed: 42
input: {color: rgb, labels: [boxes]}
stages:
  - type: albumentations.Compose
    id: Compose
    args: {bbox_params: {format: pascal_voc, label_fields: [labels], min_visibility: 0.3, clip: true}}
    stages:
      - type: albumentations.LongestMaxSize
        id: LongestMaxSize
        args: {max_size: 640}
      - type: albumentations.PadIfNeeded
        id: PadIfNeeded
        args: {min_height: 640, min_width: 640, fill: 114}
      - type: albumentations.Affine
        id: Affine
        args: {scale: [0.5, 1.5], keep_ratio: true, translate_percent: [-0.1, 0.1], rotate: [-10, 10], fill: 114, p: 1.0}
      - type: albumentations.HueSaturationValue
        id: HueSaturationValue
        args: {hue_shift_limit: [-20, 20], sat_shift_limit: [-30, 30], val_shift_limit: [-20, 20], p: 1.0}
      - type: albumentations.HorizontalFlip
        id: HorizontalFlip
        args: {p: 0.5}
      - type: albumentations.Normalize
        id: Normalize
      - type: albumentations.ToTensorV2
        id: ToTensorV2
