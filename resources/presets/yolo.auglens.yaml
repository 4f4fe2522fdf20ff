# What Ultralytics 8.4 does with its default settings.
auglens: 1
seed: 42
input: {color: bgr, labels: [boxes]}
stages:
  - {type: ultralytics.LoadImage, args: {imgsz: 640}}
  - type: ultralytics.Mosaic
  - type: ultralytics.CopyPaste
  - type: ultralytics.LetterBox
  - type: ultralytics.RandomPerspective
  - type: ultralytics.MixUp
  - type: ultralytics.CutMix
  - type: ultralytics.Albumentations
    stages:
      - {type: albumentations.Blur, args: {p: 0.01}}
      - {type: albumentations.MedianBlur, args: {p: 0.01}}
      - {type: albumentations.ToGray, args: {p: 0.01}}
      - {type: albumentations.CLAHE, args: {p: 0.01}}
  - type: ultralytics.RandomHSV
  - {type: ultralytics.RandomFlip, id: flipud, args: {direction: vertical, p: 0.0}}
  - {type: ultralytics.RandomFlip, id: fliplr, args: {direction: horizontal, p: 0.5}}
  - type: ultralytics.Format
