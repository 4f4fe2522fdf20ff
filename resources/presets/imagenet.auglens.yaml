# ImageNet with RandAugment, as mmpretrain trains Swin and ConvNeXt.
auglens: 1
seed: 42
input: {color: bgr, labels: []}
stages:
  - type: mmcv.LoadImageFromFile
  - type: mmpretrain.RandomResizedCrop
    args: {scale: 224, backend: pillow, interpolation: bicubic}
  - {type: mmcv.RandomFlip, args: {prob: 0.5, direction: horizontal}}
  - type: mmpretrain.RandAugment
    args:
      policies: timm_increasing
      num_policies: 2
      magnitude_level: 9
      magnitude_std: 0.5
      hparams: {pad_val: [104, 116, 124], interpolation: bicubic}
  - type: mmpretrain.RandomErasing
    args:
      erase_prob: 0.25
      mode: rand
      max_area_ratio: 0.3333
      fill_color: [103.53, 116.28, 123.675]
      fill_std: [57.375, 57.12, 58.395]
  - type: mmpretrain.PackInputs
  - type: mmpretrain.DataPreprocessor
    args: {mean: [123.675, 116.28, 103.53], std: [58.395, 57.12, 57.375], to_rgb: true}
