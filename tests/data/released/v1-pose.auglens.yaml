auglens: 1
seed: 42
input: {color: rgb}
stages:
  - type: mmpose0.PhotometricDistortion
    id: PhotometricDistortion
    args: {brightness_delta: 32, contrast_range: [0.5, 1.5], saturation_range: [0.5, 1.5], hue_delta: 18}
  - type: mmpose0.Albumentation
    id: Albumentation
    stages:
      - type: albumentations.RandomBrightnessContrast
        id: RandomBrightnessContrast
        args: {brightness_limit: [0.1, 0.3], contrast_limit: [0.1, 0.3], p: 0.2}
      - type: albumentations.ChannelShuffle
        id: ChannelShuffle
        args: {p: 0.1}
      - type: albumentations.OneOf
        id: OneOf
        args: {p: 0.1}
        stages:
          - type: albumentations.Blur
            id: Blur
            args: {blur_limit: 3, p: 1.0}
          - type: albumentations.MedianBlur
            id: MedianBlur
            args: {blur_limit: 3, p: 1.0}
  - type: kneron.ToTensor
    id: ToTensor
  - type: kneron.NormalizeTensor
    id: NormalizeTensor
    args: {mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225]}
  - type: mmpose0.Collect
    id: Collect
    args: {keys: [img], meta_keys: [image_file]}
